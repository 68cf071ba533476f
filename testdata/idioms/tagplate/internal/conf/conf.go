// Package conf fills a struct from the environment, led by its tags.
package conf

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"strconv"
)

// Fill sets each field of *dst from its env tag, or else its default tag.
func Fill(prefix string, dst any) error {
	v := reflect.ValueOf(dst).Elem()
	for i := range v.NumField() {
		f := v.Type().Field(i)
		name := prefix + f.Tag.Get("env")
		if f.Type.Kind() == reflect.Struct {
			if err := Fill(name+"_", v.Field(i).Addr().Interface()); err != nil {
				return err
			}
			continue
		}
		text := cmp.Or(os.Getenv(name), f.Tag.Get("default"))
		if err := set(v.Field(i), text); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func set(v reflect.Value, text string) error {
	switch v.Kind() {
	case reflect.Int:
		n, err := strconv.ParseInt(text, 10, 64)
		v.SetInt(n)
		return err
	case reflect.Float64:
		x, err := strconv.ParseFloat(text, 64)
		v.SetFloat(x)
		return err
	case reflect.Bool:
		b, err := strconv.ParseBool(text)
		v.SetBool(b)
		return err
	}
	return fmt.Errorf("unsupported kind %s", v.Kind())
}
