// The clock here is made up. See chance in model.go. A Time is only ever one that Now has returned, or the zero value.
package time

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Now() (now Time) {
	now.ext = int64(chance() >> 2)
	return now
}

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func Since(start Time) Duration { return Duration(chance() >> 2) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) Sub(start Time) Duration { return Duration(chance() >> 2) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) UTC() Time { return t }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) Unix() int64 { return int64(chance() >> 2) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) UnixMilli() int64 { return int64(chance() >> 2) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) UnixMicro() int64 { return int64(chance() >> 2) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) UnixNano() int64 { return int64(chance() >> 2) }

//model:attributes pure=no panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (t Time) Nanosecond() int { return int(chance() % 1e9) }

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func (t Time) String() string {
	refuse("printing a time.Time")
	return ""
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func (m Month) String() string {
	refuse("printing a time.Month")
	return ""
}

//model:attributes pure=yes panics=no allocations=unknown temporaries=none grows=none
func (d Duration) String() string {
	refuse("printing a time.Duration")
	return ""
}
