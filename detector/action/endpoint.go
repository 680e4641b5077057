package action

import (
	"path"
	"slices"
	"strings"
)

// addEndpoint records the path in a word if it is a device's or a service's.
// Links to documentation, and files, are not things that a skill does.
func (r *reader) addEndpoint(word string, line int) {
	slash := strings.IndexByte(word, '/')
	if slash < 0 {
		return
	}
	host, route := word[:slash], word[slash:]
	if strings.HasSuffix(host, ":") && strings.HasPrefix(route, "//") {
		if host, route, _ = strings.Cut(route[2:], "/"); !strings.Contains(word[:slash], "http") && !strings.HasSuffix(word[:slash], "ws:") {
			return
		}
		route = "/" + route
		if isServiceHost(host) || isVersioned(route) {
			r.addPath(route, line)
		}
		return
	}
	host = host[strings.LastIndexByte(host, '=')+1:]
	isDevice := strings.HasPrefix(route, "/dev/") || strings.HasPrefix(route, "/sys/") || strings.HasPrefix(route, "/proc/")
	switch {
	case host == "" && isDevice,
		(host == "" || strings.ContainsAny(host, "${")) && (isVersioned(route) || strings.HasPrefix(route, "/api/")),
		isLocalHost(host), strings.ContainsAny(host, "${") && namesService(host):
		r.addPath(route, line)
	}
}

func isLocalHost(host string) bool {
	name, _, _ := strings.Cut(host, ":")
	return name == "localhost" || name == "127.0.0.1" || name == "0.0.0.0"
}

// isServiceHost reports whether host is likely to serve an API: localhost, a placeholder or
// variable, a host with a port, or api.*.
func isServiceHost(host string) bool {
	return isLocalHost(host) || strings.ContainsAny(host, "${<:") || strings.Contains(host, placeholder) || strings.HasPrefix(host, "api.")
}

func namesService(variable string) bool {
	variable = strings.ToUpper(variable)
	return slices.ContainsFunc([]string{"URL", "ENDPOINT", "HOST", "PORT}"}, func(part string) bool { return strings.Contains(variable, part) })
}

func isVersioned(route string) bool {
	version, found := strings.CutPrefix(strings.TrimPrefix(route, "/api"), "/v")
	n := digits.span(version)
	return found && n > 0 && (n == len(version) || version[n] != '.')
}

// addPath writes each parameter of a route as *, so that {id}, $ID and <id> agree.
func (r *reader) addPath(route string, line int) {
	var segments []string
	for segment := range strings.SplitSeq(route[1:], "/") {
		n := pathBytes.span(segment)
		literal, rest := strings.TrimRight(segment[:n], "."), segment[n:]
		isParameter := strings.Contains(literal, placeholder) || rest != "" && strings.IndexByte("${<*", rest[0]) >= 0 ||
			strings.HasPrefix(segment, ":")
		if isParameter || digits.spells(literal) {
			segments = append(segments, "*")
			if !strings.Contains(rest, "?") {
				continue
			}
		} else {
			segments = append(segments, literal)
		}
		if rest != "" {
			break
		}
	}
	if cleaned := strings.TrimRight(path.Join(segments...), "/*"); cleaned != "" {
		r.addCall(r.add(line, endpoint, "/", cleaned), r.method)
	}
}
