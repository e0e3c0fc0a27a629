package schedule

import (
	"errors"
	"time"
)

// LoadZone is time.LoadLocation without "Local", which would differ from node to node.
func LoadZone(name string) (*time.Location, error) {
	if name == "Local" {
		return nil, errors.New("the zone depends on the host")
	}
	return time.LoadLocation(name)
}
