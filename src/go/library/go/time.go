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

//model:inline
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (d Duration) String() string {
	if ZeroDurationIsConstant && d == 0 {
		return "0s"
	}
	text, length := d.spell()
	return string(text[:length])
}

// spell returns the text of String, and its length. It returns an array by value, so that nothing in String escapes.
func (d Duration) spell() (text [32]byte, length int) {
	spelt, rest := "", uint64(d)
	if d < 0 {
		spelt, rest = "-", -rest
	}
	switch {
	case rest == 0:
		spelt = "0s"
	case rest < uint64(Microsecond):
		spelt += inUnit(rest, Nanosecond) + "ns"
	case rest < uint64(Millisecond):
		spelt += inUnit(rest, Microsecond) + "\u00B5s"
	case rest < uint64(Second):
		spelt += inUnit(rest, Millisecond) + "ms"
	default:
		minutes := rest / uint64(Minute)
		if minutes >= 60 {
			spelt += decimal(minutes/60) + "h"
		}
		if minutes > 0 {
			spelt += decimal(minutes%60) + "m"
		}
		spelt += inUnit(rest%uint64(Minute), Second) + "s"
	}
	length = copy(text[:], spelt)
	return text, length
}

// inUnit writes a number of nanoseconds as a decimal fraction of a unit that is a power of ten, without trailing zeros.
func inUnit(nanoseconds uint64, unit Duration) string {
	place := uint64(unit)
	text, rest := decimal(nanoseconds/place), nanoseconds%place
	if rest > 0 {
		text += "."
	}
	for ; rest > 0; rest %= place {
		place /= 10
		text += decimal(rest / place)
	}
	return text
}

// decimal is strconv.FormatUint, but does not count the string, which the real String never makes.
func decimal(number uint64) string {
	digit := "0123456789"[number%10:][:1]
	if number < 10 {
		return digit
	}
	return decimal(number/10) + digit
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Nanoseconds() int64 { return int64(d) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Microseconds() int64 { return int64(d / Microsecond) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Milliseconds() int64 { return int64(d / Millisecond) }

// Seconds, Minutes and Hours convert the whole units apart from the rest, which decides how the result is rounded.
//
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Seconds() float64 { return float64(d/Second) + float64(d%Second)/float64(Second) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Minutes() float64 { return float64(d/Minute) + float64(d%Minute)/float64(Minute) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Hours() float64 { return float64(d/Hour) + float64(d%Hour)/float64(Hour) }

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
//model:follow
func (d Duration) Abs() Duration {
	if d < 0 {
		// The most negative duration has no opposite.
		return -max(d, -math.MaxInt64)
	}
	return d
}

//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (d Duration) Truncate(unit Duration) Duration {
	if unit > 0 {
		return d / unit * unit
	}
	return d
}

// Round rounds a half away from zero, and gives the most extreme duration if the result would overflow.
//
//model:attributes pure=yes panics=no allocations=modelled temporaries=none grows=none
func (d Duration) Round(unit Duration) Duration {
	inner := d.Truncate(unit)
	switch rest := (d - inner).Abs(); {
	case rest == 0 || rest < unit-rest:
		return inner
	case d < 0:
		return max(inner, math.MinInt64+unit) - unit
	}
	return min(inner, math.MaxInt64-unit) + unit
}
