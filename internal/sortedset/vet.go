package sortedset

import "github.com/laurel/laurel/internal/board"

// vet asks the guards of a board about every member of one ZADD, so that it applies to all or none.
func (s *Set) vet(ids [][]byte, numbers []Number, when Conditions, u *board.Update) error {
	if !s.Exists() || !s.Writer.Guarded() {
		return nil
	}
	named := make(map[string]bool, len(ids))
	for i, id := range ids {
		if named[string(id)] { // the first of its scores would change the verdict on the second
			return invalid("board %q has a guard, so one ZADD may name member %q only once", s.Writer.Board.ID, id)
		}
		named[string(id)] = true
		if err := s.prepare(id, numbers[i], u); err != nil {
			return err
		}
		member := s.stored(id)
		if old, present := s.score(member); when.allow(old, u.Score[0], present) {
			if err := s.Writer.Vet(s.partition, member, u); err != nil {
				return err
			}
		}
	}
	return nil
}
