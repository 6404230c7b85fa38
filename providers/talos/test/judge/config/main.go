// Asks Talos's own configuration code. It reads a JSON list of questions and prints a list of answers.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/siderolabs/talos/pkg/machinery/config/configloader"
	"github.com/siderolabs/talos/pkg/machinery/config/configpatcher"
	"github.com/siderolabs/talos/pkg/machinery/config/encoder"
)

type question struct {
	Config  string
	Patches []string
	// Asks for the answer's Fields.
	Fields bool
}

type answer struct {
	Output string `json:"output,omitempty"`
	// Why there is no output.
	Error string `json:"error,omitempty"`
	// Whether Talos can read its own output.
	Readable bool `json:"readable"`
	// What a node holds against the output.
	Invalid string `json:"invalid,omitempty"`
	// The path of every field of the first document's type, in order.
	Fields []string `json:"fields,omitempty"`
}

// A node on bare metal.
type node struct{}

func (node) String() string        { return "metal" }
func (node) RequiresInstall() bool { return true }
func (node) InContainer() bool     { return false }

func ask(asked question) (found answer, err error) {
	defer func() {
		// Talos panics on some inputs. In validation that leaves the output standing.
		if cause := recover(); cause != nil && found.Output == "" {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	var patches []configpatcher.Patch
	for _, text := range asked.Patches {
		patch, err := configpatcher.LoadPatch([]byte(text))
		if err != nil {
			return found, err
		}
		patches = append(patches, patch)
	}
	patched, err := configpatcher.Apply(configpatcher.WithBytes([]byte(asked.Config)), patches)
	if err != nil {
		return found, err
	}
	config, err := patched.Config()
	if err != nil {
		return found, err
	}
	if asked.Fields {
		found.Fields = fieldsOf(reflect.TypeOf(config.Documents()[0]), "")
	}
	if found.Output, err = config.EncodeString(encoder.WithComments(encoder.CommentsDisabled)); err != nil {
		return found, err
	}
	if again, err := configloader.NewFromBytes([]byte(found.Output)); err == nil {
		found.Readable = true
		if _, err := again.Validate(node{}); err != nil {
			found.Invalid = err.Error()
		}
	}
	return found, nil
}

// Lists and maps add no step to a path.
func fieldsOf(of reflect.Type, prefix string) (paths []string) {
	switch of.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return fieldsOf(of.Elem(), prefix)
	case reflect.Struct:
		for field := range of.Fields() {
			tag := field.Tag.Get("yaml")
			if name, _, _ := strings.Cut(tag, ","); name != "" {
				paths = append(append(paths, prefix+name), fieldsOf(field.Type, prefix+name+".")...)
			} else if tag == ",inline" {
				paths = append(paths, fieldsOf(field.Type, prefix)...)
			} else if strings.HasPrefix(of.Name(), "PEMEncoded") {
				// These name their fields in code.
				paths = append(paths, prefix+strings.ToLower(field.Name))
			}
		}
	}
	return paths
}

func main() {
	var questions []question
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		log.Fatal(err)
	}
	answers := []answer{}
	for _, asked := range questions {
		found, err := ask(asked)
		if err != nil {
			found = answer{Error: err.Error()}
		}
		answers = append(answers, found)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}
