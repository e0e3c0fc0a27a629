# From the repository's root: docker build -f examples/Dockerfile -t laurel .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY client client
COPY internal internal
RUN CGO_ENABLED=0 go build -trimpath -o /laurel ./cmd/laurel && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /laurel /usr/local/bin/laurel
COPY --from=build --chown=65532:65532 /data /data
ENV LAUREL_DATA=/data LAUREL_HTTP=:7380 LAUREL_RESP=:7379
VOLUME /data
EXPOSE 7380 7379
ENTRYPOINT ["laurel"]
CMD ["serve"]
