x-rocm: &rocm
  HSA_ENABLE_SDMA: 0
  AMD_LOG_LEVEL: 4

services:
  trainer:
    image: example/trainer:rocm
    environment:
      <<: *rocm
      AMD_LOG_MASK: 0x80
      HSA_OVERRIDE_GFX_VERSION: 11.0
      HSA_XNACK: true
      HIP_VISIBLE_DEVICES:
      SERVICE_TOKEN: placeholder-keep-out-of-reports
  database:
    image: example/database
