#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the bounds of arrays, and Fortran

set -e
# shellcheck source=lib/data_type_languages.sh
. "$(dirname "$0")/lib/data_type_languages.sh"
need_tools clang "${cross}gfortran"

test_own_size() {
	cat > quad.c <<-END
		typedef float float3 __attribute__((ext_vector_type(3)));
		struct quad { float3 corners[4]; long colour; };
		float last_x(struct quad *quad) { return quad->corners[3].x; }
	END
	arm64_clang -g -O2 -c quad.c
	build quad quad.o
	sample_all quad
	expect last_x 'struct quad \+0x30 \(corners\)'
	assert_no_match "a hole" hole "$(layout quad)"
}

test_fortran() {
	cat > grid.f90 <<-END
		module grid
		  type, bind(c) :: cell
		    real(8) :: speed(3), flux(-1:1, 2), mass
		  end type
		contains
		  function weigh(c) bind(c)
		    type(cell) :: c
		    real(8) :: weigh
		    weigh = c%mass
		  end function
		end module
	END
	"${cross}gfortran" -g -O2 -c grid.f90
	build grid grid.o
	sample_all grid '<weigh>' 2> report.err
	expect weigh '\(unknown\)'
	assert_match "the cause" 'Fortran' "$(cat report.err)"
	assert_no_match "a wrong remedy" 'with -g|debug package' "$(cat report.err)"
}

test_lower_bound() {
	cat > shifted.c <<-END
		struct shifted { long first[7], second; };
		long second(struct shifted *s) { return s->second; }
	END
	build shifted.s shifted.c -S -dA
	# From first[0..6] to first[1..7], by turning the subrange's type into its lower bound.
	sed -i -e '/(TAG: DW_TAG_subrange_type)/,/DW_AT_upper_bound/{
		s/0x49\t\/\/ (DW_AT_type)/0x22/; s/0x13\t\/\/ (DW_FORM_ref4)/0x6/; }' \
	       -e '/DW_TAG_subrange_type)$/,/DW_AT_upper_bound/{
		s/^\t.4byte.*\/\/ DW_AT_type$/\t.4byte 1/; s/0x6\t\/\/ DW_AT_upper_bound/7/; }' \
	       shifted.s
	build shifted shifted.s
	assert_match "the edit" 'DW_AT_lower_bound' "$("${cross}readelf" -wi shifted)"
	sample_all shifted
	expect second 'struct shifted \+0x38 \(second\)'
	assert_match "its size" '^0 0 0x38 ' "$(table)"
}

test_own_size
test_fortran
test_lower_bound
