# Public registries that serve Docker Hub's images under another name. A user's own mirrors are in the config.

# Docker Hub's other host names.
- {from: docker.io, to: registry-1.docker.io}
- {from: docker.io, to: registry.hub.docker.com}
# Google's cache of Docker Hub.
- {from: docker.io, to: mirror.gcr.io}
# Amazon's copies of the official images and of Bitnami's.
- {from: docker.io/library, to: public.ecr.aws/docker/library}
- {from: docker.io/library, to: ecr-public.aws.com/docker/library}
- {from: docker.io/bitnami, to: public.ecr.aws/bitnami}
