FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /infection . && mkdir -p -m 700 /image/data

FROM scratch
# The certificates are for a PostgreSQL server that speaks TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /image/ /
COPY --from=build /infection /infection
USER 65532:65532
ENV INFECTION_LISTEN=:2222 INFECTION_DATA=/data SQLITE_TMPDIR=/data
VOLUME /data
EXPOSE 2222
ENTRYPOINT ["/infection"]
