package codec

import (
	"encoding/binary"
	"math"
	"sync/atomic"
	"time"
)

// The zones of a time.
const (
	zoneUTC = iota
	zoneLocal
	zoneOther
)

// timeSize is the size of a time's seconds, nanoseconds, offset and zone. The abbreviation of zoneOther follows.
const timeSize = 8 + 4 + 8 + 1

// A period is a stretch of seconds in which a zone has one offset.
type period struct {
	zone       *time.Location
	start, end int64
	offset     int
}

// thisPeriod is the local zone's period when it was first needed. Most times lie in it, and so need no look-up.
var thisPeriod atomic.Pointer[period]

// localOffset returns the offset of a local time.
func localOffset(t *time.Time) int {
	p := thisPeriod.Load()
	if p == nil {
		p = currentPeriod()
		thisPeriod.Store(p)
	}
	if seconds := t.Unix(); p.zone == time.Local && p.start <= seconds && seconds < p.end {
		return p.offset
	}
	_, offset := t.Zone()
	return offset
}

func currentPeriod() *period {
	now, p := time.Now(), &period{zone: time.Local, start: math.MinInt64, end: math.MaxInt64}
	_, p.offset = now.Zone()
	start, end := now.ZoneBounds()
	if !start.IsZero() {
		p.start = start.Unix()
	}
	if !end.IsZero() {
		p.end = end.Unix()
	}
	return p
}

// PutTime writes a time's instant and zone. Its own marshaler garbles some offsets and refuses others.
func PutTime(e *Encoder, t *time.Time) {
	name, offset, zone := "", 0, byte(zoneUTC)
	switch t.Location() {
	case time.UTC:
	case time.Local:
		offset, zone = localOffset(t), zoneLocal
	default:
		name, offset = t.Zone()
		zone = zoneOther
	}
	data := (*[timeSize]byte)(e.extend(timeSize))
	binary.NativeEndian.PutUint64(data[0:], uint64(t.Unix()))
	binary.NativeEndian.PutUint32(data[8:], uint32(t.Nanosecond()))
	binary.NativeEndian.PutUint64(data[12:], uint64(offset))
	if data[20] = zone; zone == zoneOther {
		PutString(e, name)
	}
}

// GetTime reads a time. A local one stays local if this rank's zone has the same offset at that instant.
func GetTime(d *Decoder, v *time.Time) {
	data := d.take(timeSize)
	if len(data) < timeSize {
		return
	}
	t := time.Unix(int64(binary.NativeEndian.Uint64(data)), int64(binary.NativeEndian.Uint32(data[8:])))
	offset := int(binary.NativeEndian.Uint64(data[12:]))
	switch data[20] {
	case zoneUTC:
		t = t.UTC()
	case zoneLocal:
		if localOffset(&t) != offset {
			t = d.inZone(t, nil, offset)
		}
	default:
		t = d.inZone(t, d.bytes(), offset)
	}
	*v = t
}

// inZone returns t in a fixed zone, which times that follow one another share.
func (d *Decoder) inZone(t time.Time, name []byte, offset int) time.Time {
	if d.zone != nil {
		if lastName, lastOffset := t.In(d.zone).Zone(); lastOffset == offset && lastName == string(name) {
			return t.In(d.zone)
		}
	}
	d.zone = time.FixedZone(string(name), offset)
	return t.In(d.zone)
}
