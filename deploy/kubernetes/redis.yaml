# One server on a volume. For failover, leave this file out and give the nodes a Sentinel or Cluster URL.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sandlot-redis
spec:
  serviceName: sandlot-redis
  replicas: 1
  selector:
    matchLabels: {app: sandlot-redis}
  template:
    metadata:
      labels: {app: sandlot-redis}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: valkey/valkey:9-alpine
          command: [valkey-server]
          args: [--appendonly, "yes", --appendfsync, always, --maxmemory, 1gb, --maxmemory-policy, noeviction]
          workingDir: /data
          ports:
            - {name: redis, containerPort: 6379}
          livenessProbe:
            tcpSocket: {port: redis}
          readinessProbe:
            exec:
              command: [sh, -c, "valkey-cli ping | grep -q PONG"]
            periodSeconds: 2
          resources:
            # Twice maxmemory, for the fork that rewrites the append-only file.
            requests: {cpu: 250m, memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: games, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: games
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: sandlot-redis
spec:
  selector: {app: sandlot-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
# Redis has no password, so only the nodes may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: sandlot-redis
spec:
  podSelector:
    matchLabels: {app: sandlot-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: sandlot}
      ports:
        - {port: 6379}
