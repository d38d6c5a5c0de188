#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 trace: CoreSight decoding of random runs

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature libopencsd

ARM64_GCC=${cross}gcc python3 "$lib/cs_etm_random.py" "$@"
