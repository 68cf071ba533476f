package code

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

// fill gives each exported field a random value, so that one which the encoding omits is missed.
func fill(v reflect.Value, random *rand.Rand) {
	switch {
	case !v.CanSet(), v.Type() == reflect.TypeFor[*Package](): // linking sets that
	case v.CanInt():
		v.SetInt(int64(random.Uint64()))
	case v.CanUint():
		v.SetUint(random.Uint64())
	case v.CanFloat():
		v.SetFloat(random.NormFloat64())
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.Kind() == reflect.String:
		v.SetString("p." + strconv.Itoa(random.Int()))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, random)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	default:
		for _, element := range v.Seq2() {
			fill(element, random)
		}
	}
}

func TestImportersGetEveryField(t *testing.T) {
	for seed := range uint64(10) {
		var want Package
		fill(reflect.ValueOf(&want).Elem(), rand.New(rand.NewPCG(seed, 0)))
		want.Path = "p"
		NewProgram(nil).Add(&want)
		importer := NewProgram(map[string]Encoded{"p": {Code: want.Encode()}})
		got := importer.Package("p")
		for _, fn := range want.Funcs {
			got.Funcs = append(got.Funcs, importer.Func(fn.Name))
		}
		if !reflect.DeepEqual(got, &want) {
			t.Fatalf("seed %d: got %+v, want %+v", seed, got, &want)
		}
	}
}
