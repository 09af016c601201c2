// Program is the application and the tool in every stand-in image. Like most
// real ones it fails when its arguments were lost on the way, when it cannot
// read the file that they name, or when its variable NAME_PORT is not a number.
//
//	program [--config=FILE] [--serve] [--listen=ADDRESS] [ARG...]
package main

import (
	"errors"
	"net"
	"os"
	"path"
	"strings"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		_, _ = os.Stderr.WriteString(os.Args[0] + ": " + err.Error() + "\n")
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("no arguments")
	}
	if port := os.Getenv(strings.ToUpper(path.Base(os.Args[0])) + "_PORT"); strings.Trim(port, "0123456789") != "" {
		return errors.New("not a port: " + port)
	}
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "--config="); ok {
			text, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			if len(text) == 0 {
				return errors.New(name + " is empty")
			}
		}
		if address, ok := strings.CutPrefix(arg, "--listen="); ok {
			defer listen(address).Close()
			time.Sleep(time.Hour)
		}
		if arg == "--serve" {
			time.Sleep(time.Hour)
		}
	}
	return nil
}

// listen waits for the port, which an earlier run of the same pod may still hold.
func listen(address string) net.Listener {
	for {
		if listener, err := net.Listen("tcp", address); err == nil {
			return listener
		}
		time.Sleep(100 * time.Millisecond)
	}
}
