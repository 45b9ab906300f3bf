GO ?= go
export CGO_ENABLED = 0

.PHONY: build demo test race lint e2e bench docs fuzz

build:
	$(GO) build -trimpath -ldflags='-s -w' -o bin/retoma ./cmd/retoma

demo: build
	@sh tools/demo.sh "$(CURDIR)/bin"

test:
	$(GO) test ./...

lint:
	$(GO) vet -tags e2e ./...
	golangci-lint run

e2e:
	e2e/run.sh
