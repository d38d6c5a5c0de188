#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: which answers are guesses, and by which heuristic

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

check_cases guesses.cases -static
check_cases guesses.S -static
