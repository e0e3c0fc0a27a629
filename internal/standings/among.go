package standings

// RankAmong returns the rank of entry i among the listed entries alone, in the
// board's ranking style, given that of the entry before it.
func (l *Listing) RankAmong(i, previous int) int {
	if i == 0 {
		return 1
	}
	return nextRank(counting(l.Rules), previous, i, l.Entries[i-1].Row.Score(), l.Entries[i].Row)
}
