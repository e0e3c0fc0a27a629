package httpapi

import (
	"github.com/laurel/laurel/internal/seasons"
	"github.com/laurel/laurel/internal/service"
)

func describePartition(p service.Partition) object {
	return object{"id": p.ID, "total": p.Total, "closed": p.Closed}
}

func listPartitions(r *request) error {
	return sendPage(r, "partitions", describePartition, func(cursor string, limit int) ([]service.Partition, string, error) {
		return r.service.Partitions(r.ctx, r.caller, r.address(), cursor, limit)
	})
}

// partitionAddress is the address of a route that has the partition in its path.
func (r *request) partitionAddress() service.Address {
	at := r.address()
	at.Partition = string(r.ids[1])
	return at
}

func deletePartition(r *request) error {
	return r.sendNothing(r.service.WipePartition(r.ctx, r.caller, r.partitionAddress()))
}

func closePartition(r *request) error {
	at := r.partitionAddress()
	status, err := r.service.Close(r.ctx, r.caller, at)
	partition := describePartition(service.Partition{ID: at.Partition, Total: status.Total, Closed: true})
	if status.State == seasons.Review {
		partition["state"], partition["closed"] = status.State, false
	}
	return r.sendValue(with(partition, "period", status.ID), err)
}
