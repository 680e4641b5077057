package oracle

// IsNamed reports whether the slow scan finds a hand-off to name, which must be in lower case, in text.
func IsNamed(text, name string) bool { return isNamed([]page{pageOf(text)}, name) }
