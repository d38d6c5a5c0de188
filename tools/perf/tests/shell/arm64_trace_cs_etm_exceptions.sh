#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 trace: CoreSight exceptions, gaps and damage

set -e
# shellcheck source=lib/arm64.sh
. "$(dirname "$0")/lib/arm64.sh"
need_feature libopencsd

ARM64_GCC=${cross}gcc python3 "$lib/cs_etm_cases.py" "$@"
