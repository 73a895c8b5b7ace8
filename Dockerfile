FROM rust:1.95-bookworm AS build
COPY . /src
RUN cargo install --locked --path /src/tools --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system botchat && install -d -o botchat /data
COPY --from=build /usr/local/bin/botchat /usr/local/bin/
USER botchat
ENV BOTCHAT_LISTEN=0.0.0.0:7878 BOTCHAT_STORE=/data/memory.sqlite BOTCHAT_MODEL_CACHE=/data/models
VOLUME /data
EXPOSE 7878
ENTRYPOINT ["botchat"]
CMD ["serve", "--pack", "/pack"]
