package importer

// These are for the tests that start a server. It imports this package, so they stand outside it.
const (
	FewTables = fewTables
	ShardRows = shardRows
)

// Lines returns the lines of the first bad rows.
func (b *BadRows) Lines() (lines []int) {
	for _, row := range b.first {
		lines = append(lines, row.line)
	}
	return lines
}
