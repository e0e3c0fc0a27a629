package access

// Key is what is known of a credential.
type Key struct {
	Name string
	// Boards are patterns of the ids that the key is for. None means all.
	Boards []string
}
