package tcp

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/settings"
)

// An address is one of this host's.
type address struct {
	device string
	prefix netip.Prefix // the address itself, with its subnet's length
}

func (a address) String() string { return a.device + " " + a.prefix.String() }

var loopback = address{"loopback", netip.MustParsePrefix("127.0.0.1/8")}

// hostAddresses returns the addresses of the interfaces that are up, IPv4 first.
// Link-local ones mean nothing on another host.
func hostAddresses() ([]address, error) {
	devices, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var all []address
	for _, device := range devices {
		addrs, err := device.Addrs()
		if err != nil {
			return nil, err
		}
		for _, addr := range addrs {
			prefix, err := netip.ParsePrefix(addr.String())
			if err == nil && device.Flags&net.FlagUp != 0 && !(prefix.Addr().Is6() && prefix.Addr().IsLinkLocalUnicast()) {
				all = append(all, address{device.Name, prefix})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b address) int { return cmp.Compare(a.prefix.Addr().BitLen(), b.prefix.Addr().BitLen()) })
	return all, nil
}

// choose returns the addresses that the setting allows. It takes loopback only if
// the setting names it or there is nothing else.
func choose(all []address, setting string) ([]address, error) {
	list, err := settings.ParseList(setting)
	if err != nil {
		return nil, fmt.Errorf("%s=%s: %w", settings.TCPInterface.Name, setting, err)
	}
	var named []address
	for _, item := range list.Names {
		subnet, err := netip.ParsePrefix(item)
		if err != nil && strings.Contains(item, "/") {
			return nil, fmt.Errorf("%s=%s: %q is not a subnet such as 10.1.0.0/16", settings.TCPInterface.Name, setting, item)
		}
		for _, a := range all {
			matches := a.device == item || subnet.Contains(a.prefix.Addr()) || a.prefix.Addr().String() == item
			if matches && !slices.Contains(named, a) {
				named = append(named, a)
			}
		}
	}
	chosen := named
	if list.Exclude || list.Names == nil {
		chosen = slices.DeleteFunc(slices.Clone(all), func(a address) bool { return slices.Contains(named, a) })
		isLoopback := func(a address) bool { return a.prefix.Addr().IsLoopback() }
		if outer := slices.DeleteFunc(slices.Clone(chosen), isLoopback); len(outer) > 0 {
			chosen = outer
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("%s=%s leaves none of this host's addresses: %s", settings.TCPInterface.Name, setting, joined(all, ", "))
	}
	return chosen, nil
}

func joined[T fmt.Stringer](list []T, separator string) string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = item.String()
	}
	return strings.Join(texts, separator)
}

// route parses the endpoints that a peer published and puts the likeliest first: those on one
// of our subnets. An address that is ours too, as a container bridge's often is, comes last.
func route(published string, own []address) ([]netip.AddrPort, error) {
	var endpoints []netip.AddrPort
	for text := range strings.SplitSeq(published, " ") {
		endpoint, err := netip.ParseAddrPort(text)
		if err != nil {
			return nil, err
		}
		endpoints = append(endpoints, endpoint)
	}
	distance := func(e netip.AddrPort) int {
		switch {
		case slices.ContainsFunc(own, func(a address) bool { return a.prefix.Addr() == e.Addr() }):
			return 2
		case slices.ContainsFunc(own, func(a address) bool { return a.prefix.Contains(e.Addr()) }):
			return 0
		}
		return 1
	}
	slices.SortStableFunc(endpoints, func(a, b netip.AddrPort) int { return distance(a) - distance(b) })
	return endpoints, nil
}
