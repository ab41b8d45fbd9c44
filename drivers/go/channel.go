package driver

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// serve reads each request, and writes the reply if there is one.
func serve(respond func(request map[string]any) []byte) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		fail("%v", err)
	}
	// Changing the files in place also reaches a logger that already holds os.Stdout.
	input, output := *os.Stdin, *os.Stdout
	*os.Stdin, *os.Stdout = *nothing, *os.Stderr
	// Were these collected, the check would see its pipes close before the program has ended.
	protocol = []*os.File{&input, &output}

	requests := json.NewDecoder(&input)
	requests.UseNumber()
	for {
		var request map[string]any
		if err := requests.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			fail("cannot read the check's message: %v", err)
		}
		if reply := respond(fromJSON(request).(map[string]any)); reply != nil {
			if _, err := output.Write(append(reply, '\n')); err != nil {
				fail("cannot answer the check: %v", err)
			}
		}
	}
}

var protocol []*os.File

func fail(format string, arguments ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", arguments...)
	os.Exit(1)
}
