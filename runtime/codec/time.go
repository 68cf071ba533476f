package codec

import (
	"encoding/binary"
	"time"
)

// The zones of a time. After the instant, all but UTC give their offset and abbreviation.
const (
	zoneUTC = iota
	zoneLocal
	zoneOther
)

// PutTime writes a time's instant and zone. Its own marshaler garbles some offsets and refuses others.
func PutTime(e *Encoder, t *time.Time) {
	buf := binary.NativeEndian.AppendUint64(e.buf, uint64(t.Unix()))
	buf = binary.NativeEndian.AppendUint32(buf, uint32(t.Nanosecond()))
	switch t.Location() {
	case time.UTC:
		e.buf = append(buf, zoneUTC)
		return
	case time.Local:
		buf = append(buf, zoneLocal)
	default:
		buf = append(buf, zoneOther)
	}
	name, offset := t.Zone()
	e.buf = binary.NativeEndian.AppendUint64(buf, uint64(offset))
	PutString(e, name)
}

// GetTime reads a time. A local one stays local if this rank's zone reads the same at that instant.
func GetTime(d *Decoder, v *time.Time) {
	data := d.take(13)
	if data == nil {
		return
	}
	t := time.Unix(int64(binary.NativeEndian.Uint64(data)), int64(binary.NativeEndian.Uint32(data[8:])))
	zone := data[12]
	if zone == zoneUTC {
		*v = t.UTC()
		return
	}
	if data = d.take(8); data == nil {
		return
	}
	offset, name := int(binary.NativeEndian.Uint64(data)), d.bytes()
	if zone != zoneLocal {
		t = t.In(d.zone)
	}
	if gotName, gotOffset := t.Zone(); gotOffset != offset || gotName != string(name) {
		d.zone = time.FixedZone(string(name), offset)
		t = t.In(d.zone)
	}
	*v = t
}
