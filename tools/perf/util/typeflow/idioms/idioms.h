/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEFLOW_IDIOMS_H
#define __PERF_TYPEFLOW_IDIOMS_H

#include "../flow.h"

bool idiom__page_array(struct typeflow *flow, struct typeflow_value value,
		       struct flow_place *place);

#endif /* __PERF_TYPEFLOW_IDIOMS_H */
