//go:build !linux

package output

func exchange(staged, target string) error { return exchangeInSteps(staged, target) }
