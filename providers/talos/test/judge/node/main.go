// A blank Talos node for tests, made of Talos 1.13.9's published packages. Talos's own apid does TLS, roles
// and forwarding, and Talos's own code reads configurations, encodes resources and writes the kubeconfig.
// What lies behind that is in machine.go, and has no disk, etcd or reboot.
//
//	talos-node ADDRESS EMPTY_FOLDER
//
// It listens on ADDRESS:50000, so run it in a network namespace that has only loopback.
package main

import (
	"log"
	"net"
	"os"
	"path/filepath"
	"syscall"

	cosi "github.com/cosi-project/runtime/api/v1alpha1"
	"github.com/cosi-project/runtime/pkg/state"
	"github.com/cosi-project/runtime/pkg/state/impl/inmem"
	"github.com/cosi-project/runtime/pkg/state/impl/namespaced"
	"github.com/cosi-project/runtime/pkg/state/protobuf/server"
	"github.com/siderolabs/talos/internal/app/apid"
	machineapi "github.com/siderolabs/talos/pkg/machinery/api/machine"
	"github.com/siderolabs/talos/pkg/machinery/constants"
	"google.golang.org/grpc"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	// apid's sockets have fixed paths, which must not be those of the host.
	check(syscall.Chroot(os.Args[2]))
	check(os.Chdir("/"))

	node := &machine{address: net.ParseIP(os.Args[1]), resources: state.WrapCore(namespaced.NewState(inmem.Build))}
	node.boot()

	backend := grpc.NewServer(grpc.UnaryInterceptor(node.oneAtATime))
	machineapi.RegisterMachineServiceServer(backend, node)
	cosi.RegisterStateServer(backend, server.NewState(node.resources))

	for _, socket := range []string{constants.MachineSocketPath, constants.APIRuntimeSocketPath} {
		check(os.MkdirAll(filepath.Dir(socket), 0o700))
		listener, err := net.Listen("unix", socket)
		check(err)

		go backend.Serve(listener)
	}

	apid.Main()
}
