"""What the server does: each service joins the pure core to the store."""
