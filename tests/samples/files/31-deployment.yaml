apiVersion: apps/v1
kind: Deployment
metadata:
  name: llm
spec:
  template:
    spec:
      containers:
        - name: server
          image: example/llm:rocm
          env:
            - name: QUEUES
              value: "2"
            - name: GPU_MAX_HW_QUEUES
              value: $(QUEUES)
            - name: HSA_ENABLE_SDMA
              value: 0
            - name: HSA_OVERRIDE_GFX_VERSION
              value: gfx90a
            - name: ROCR_VISIBLE_DEVICES
              valueFrom:
                configMapKeyRef: {name: gpus, key: list}
            - {name: SERVICE_TOKEN, value: placeholder-keep-out-of-reports}
---
apiVersion: v1
kind: Service
metadata:
  name: llm
