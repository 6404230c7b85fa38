package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/cosi-project/runtime/pkg/state"
	"github.com/siderolabs/talos/pkg/kubeconfig"
	"github.com/siderolabs/talos/pkg/machinery/api/common"
	api "github.com/siderolabs/talos/pkg/machinery/api/machine"
	"github.com/siderolabs/talos/pkg/machinery/config"
	"github.com/siderolabs/talos/pkg/machinery/config/configloader"
	resources "github.com/siderolabs/talos/pkg/machinery/resources/config"
	"github.com/siderolabs/talos/pkg/machinery/resources/etcd"
	"github.com/siderolabs/talos/pkg/machinery/resources/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// memberID is too large for a JavaScript number, as most are.
const memberID uint64 = 0xfedcba9876543211

// machine answers the calls that the provider makes, and prints a line for each one that changes it.
type machine struct {
	api.UnimplementedMachineServiceServer

	turn      sync.Mutex
	address   net.IP
	resources state.State
	config    config.Provider
	hasEtcd   bool
}

// metal is the platform that configurations are validated for.
type metal struct{}

func (metal) InContainer() bool     { return false }
func (metal) RequiresInstall() bool { return true }
func (metal) String() string        { return "metal" }

func (m *machine) oneAtATime(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
	m.turn.Lock()
	defer m.turn.Unlock()

	return next(ctx, request)
}

// bootSoon leaves time for the reply to get out, since a boot ends apid's connections.
func (m *machine) bootSoon() {
	time.AfterFunc(500*time.Millisecond, func() {
		m.turn.Lock()
		defer m.turn.Unlock()

		m.boot()
	})
}

func (m *machine) ApplyConfiguration(_ context.Context, request *api.ApplyConfigurationRequest) (*api.ApplyConfigurationResponse, error) {
	reply := &api.ApplyConfiguration{Mode: api.ApplyConfigurationRequest_NO_REBOOT}

	loaded, err := configloader.NewFromBytes(request.Data)
	if err == nil {
		reply.Warnings, err = loaded.Validate(metal{})
	}

	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}

	response := &api.ApplyConfigurationResponse{Messages: []*api.ApplyConfiguration{reply}}
	if request.DryRun {
		return response, nil
	}

	if m.config == nil {
		m.bootSoon()
	}

	m.config = loaded
	m.publish(resources.NewMachineConfigWithID(loaded, resources.ActiveID))
	m.publish(resources.NewMachineConfigWithID(loaded, resources.PersistentID))

	fmt.Println("apply", request.Mode)

	return response, nil
}

func (m *machine) Version(context.Context, *emptypb.Empty) (*api.VersionResponse, error) {
	return &api.VersionResponse{Messages: []*api.Version{{Version: &api.VersionInfo{Tag: "v1.13.9"}}}}, nil
}

// EtcdMemberList knows of no other node.
func (m *machine) EtcdMemberList(context.Context, *api.EtcdMemberListRequest) (*api.EtcdMemberListResponse, error) {
	if !m.hasEtcd {
		return nil, status.Error(codes.Unknown, "there is no etcd")
	}

	return &api.EtcdMemberListResponse{Messages: []*api.EtcdMembers{{Members: []*api.EtcdMember{{Id: memberID}}}}}, nil
}

func (m *machine) Bootstrap(context.Context, *api.BootstrapRequest) (*api.BootstrapResponse, error) {
	m.hasEtcd = true

	member := etcd.NewMember(etcd.NamespaceName, etcd.LocalMemberID)
	member.TypedSpec().MemberID = etcd.FormatMemberID(memberID)
	m.publish(member)

	fmt.Println("bootstrap")

	return &api.BootstrapResponse{Messages: []*api.Bootstrap{{}}}, nil
}

func (m *machine) ServiceList(context.Context, *emptypb.Empty) (*api.ServiceListResponse, error) {
	service := &api.ServiceInfo{Id: "etcd", State: "Preparing", Health: &api.ServiceHealth{Healthy: m.hasEtcd}}
	if m.hasEtcd {
		service.State = "Running"
	}

	return &api.ServiceListResponse{Messages: []*api.ServiceList{{Services: []*api.ServiceInfo{service}}}}, nil
}

func (m *machine) MetaWrite(_ context.Context, request *api.MetaWriteRequest) (*api.MetaWriteResponse, error) {
	key := runtime.NewMetaKey(runtime.NamespaceName, runtime.MetaKeyTagToID(uint8(request.Key)))
	key.TypedSpec().Value = string(request.Value)
	m.publish(key)

	fmt.Println("meta", key.Metadata().ID())

	return &api.MetaWriteResponse{Messages: []*api.MetaWrite{{}}}, nil
}

func (m *machine) Reset(_ context.Context, request *api.ResetRequest) (*api.ResetResponse, error) {
	m.config, m.hasEtcd = nil, false
	m.bootSoon()

	for _, volume := range request.SystemPartitionsToWipe {
		fmt.Println("wipe", volume.Label)
	}

	return &api.ResetResponse{Messages: []*api.Reset{{}}}, nil
}

func (m *machine) Kubeconfig(_ *emptypb.Empty, stream api.MachineService_KubeconfigServer) error {
	m.turn.Lock()
	defer m.turn.Unlock()

	var text, packed bytes.Buffer

	check(kubeconfig.GenerateAdmin(m.config.Cluster(), &text))

	// Like Talos, it never closes the tar.
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	check(archive.WriteHeader(&tar.Header{Name: "kubeconfig", Mode: 0o600, Size: int64(text.Len())}))
	_, err := text.WriteTo(archive)
	check(err)
	check(zipper.Close())

	return stream.Send(&common.Data{Bytes: packed.Bytes()})
}
