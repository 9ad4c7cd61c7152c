# `make demo` and `make test` do all the set-up that they need.
PYTHON ?= $(shell command -v python3.11 || command -v python3.12 || echo python3)
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint setup/constraints.txt
SETUP := pyproject.toml setup/constraints.txt
REALSENSE_LIBRARIES := libusb-1.0.so.0:libusb-1.0-0 libudev.so.1:libudev1

.PHONY: install develop voice realsense demo test lint bench peer system

install: .venv/installed
develop: .venv/developing

voice: install
	$(PIP) --editable '.[kinect,voice]'

realsense: install
	@sh setup/system-packages.sh $(PYTHON) $(REALSENSE_LIBRARIES)
	$(PIP) --editable '.[kinect,realsense]'

demo: install
	$(BIN)/yoga-kiosk demo

test: develop
	@sh setup/system-packages.sh $(PYTHON) chromium gcc strace $(REALSENSE_LIBRARIES)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

system:
	@sh setup/system-packages.sh $(PYTHON)

.venv/installed: $(SETUP) | system
	$(PYTHON) -m venv .venv
	@echo "Installing the kiosk. The first time takes a few minutes."
	$(PIP) --editable '.[kinect]'
	@touch $@

# The general index's torch for Linux brings gigabytes of CUDA, so the CPU build is tried first.
.venv/developing: .venv/installed
	@$(PIP) --retries 0 --timeout 20 --no-deps torch --index-url https://download.pytorch.org/whl/cpu 2>/dev/null \
		|| echo "torch's CPU build could not be fetched from its makers, so pip will choose one."
	$(PIP) --editable '.[kinect,realsense,sim,train,dev]'
	@touch $@

# The kiosk against MediaPipe on CLIPS, which are videos or Kinect recordings.
CLIPS ?= assets/demo.mp4
bench: develop peer
	$(BIN)/python tests/benchmarks/speed.py $(CLIPS)

# MediaPipe, for the benchmarks. An older release has the tool that bundles its networks.
peer: build/peer/pose.task
build/peer/pose.task: | install
	$(PYTHON) -m venv build/peer
	$(PYTHON) -m venv build/bundler
	build/peer/bin/pip install --quiet mediapipe==1.5.0 av==18.1.1
	build/bundler/bin/pip install --quiet --no-deps mediapipe==0.10.14
	build/bundler/bin/pip install --quiet --no-warn-conflicts absl-py attrs flatbuffers matplotlib 'numpy<2' \
		'opencv-python-headless<4.12' 'protobuf<5'
	build/bundler/bin/python tests/benchmarks/peer.py bundle \
		"$$($(BIN)/python -c 'from kiosk.models.download import fetch_landmarker; print(fetch_landmarker())')" build/peer/pose.task
