package plan

// declared binds an operator whose expressions say what it does.
func (b *binding) declared() {
	b.lacks("declared operators are not supported yet", `"fn"`)
}
