package setup

import (
	"github.com/mpivet/mpivet/internal/catalog"
	"github.com/mpivet/mpivet/runtime/internal/coll"
)

func init() {
	catalog.Algorithms = func() (list []catalog.Component) {
		for _, a := range coll.List() {
			list = append(list, catalog.Component{Name: a.Name, Priority: a.Priority, Summary: a.About})
		}
		return list
	}
}
