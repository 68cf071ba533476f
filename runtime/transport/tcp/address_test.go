package tcp

import (
	"net/netip"
	"strings"
	"testing"
)

var sampleHost = []address{
	{"lo", netip.MustParsePrefix("127.0.0.1/8")},
	{"eth0", netip.MustParsePrefix("10.0.0.5/24")},
	{"ib0", netip.MustParsePrefix("10.1.0.5/16")},
	{"docker0", netip.MustParsePrefix("172.17.0.1/16")},
	{"eth1", netip.MustParsePrefix("fd00::5/64")},
}

func TestChoose(t *testing.T) {
	for setting, want := range map[string]string{
		"":                       "eth0 ib0 docker0 eth1",
		"ib0, eth0":              "ib0 eth0",
		"10.1.0.0/16,ib0":        "ib0",
		"fd00::/8":               "eth1",
		"10.0.0.5":               "eth0",
		"lo":                     "lo",
		"^docker0,fd00::/8,eth9": "eth0 ib0",
		"eth9":                   "leaves none of this host's addresses: lo 127.0.0.1/8, eth0",
		"10.1/16":                "is not a subnet",
	} {
		chosen, err := choose(sampleHost, setting)
		var devices []string
		for _, a := range chosen {
			devices = append(devices, a.device)
		}
		if got := strings.Join(devices, " "); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q chose %q, %v; want %q", setting, got, err, want)
		}
	}
}

func TestRoutePrefersSharedSubnets(t *testing.T) {
	got, err := route("172.17.0.1:1 192.0.2.1:2 10.1.9.9:3 [fd00::6]:4", sampleHost)
	if want := "10.1.9.9:3 [fd00::6]:4 192.0.2.1:2 172.17.0.1:1"; err != nil || joined(got, " ") != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}
