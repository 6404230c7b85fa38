package main

import (
	"context"
	"crypto/rand"
	stdx509 "crypto/x509"
	"net"
	"time"

	"github.com/cosi-project/runtime/pkg/resource"
	"github.com/cosi-project/runtime/pkg/state"
	"github.com/siderolabs/crypto/x509"
	"github.com/siderolabs/talos/pkg/machinery/constants"
	"github.com/siderolabs/talos/pkg/machinery/resources/cluster"
	"github.com/siderolabs/talos/pkg/machinery/resources/runtime"
	"github.com/siderolabs/talos/pkg/machinery/resources/secrets"
	"github.com/siderolabs/talos/pkg/machinery/role"
)

// boot publishes the resources from which apid takes its certificates and its mode.
func (m *machine) boot() {
	certificates, service := secrets.NewAPI(), runtime.NewAPIServiceConfig()
	service.TypedSpec().ListenAddress = net.JoinHostPort(m.address.String(), "50000")
	ownAddress := x509.IPAddresses([]net.IP{m.address})
	identity := cluster.NewIdentity(cluster.NamespaceName, cluster.LocalIdentity)

	if m.config == nil {
		throwaway, err := x509.NewSelfSignedCertificateAuthority()
		check(err)

		name := x509.CommonName(constants.MaintenanceServiceCommonName)
		certificates.TypedSpec().Server = issue(throwaway, stdx509.ExtKeyUsageServerAuth, name, ownAddress)
		service.TypedSpec().SkipVerifyingClientCert = true
		service.TypedSpec().ReadonlyRoleMode = true
		service.TypedSpec().NodeRoutingDisabled = true

		m.withdraw(identity)
	} else {
		root := m.config.Machine().Security().IssuingCA()
		authority, err := x509.NewCertificateAuthorityFromCertificateAndKey(root)
		check(err)

		name, forwarder := x509.CommonName(m.address.String()), x509.Organization(string(role.Impersonator))
		*certificates.TypedSpec() = secrets.APICertsSpec{
			AcceptedCAs: []*x509.PEMEncodedCertificate{{Crt: root.Crt}},
			Server:      issue(authority, stdx509.ExtKeyUsageServerAuth, name, ownAddress),
			Client:      issue(authority, stdx509.ExtKeyUsageClientAuth, name, forwarder),
		}
		identity.TypedSpec().NodeID = rand.Text()

		m.publish(identity)
	}

	m.publish(certificates)
	m.publish(service)
}

func issue(by *x509.CertificateAuthority, use stdx509.ExtKeyUsage, options ...x509.Option) *x509.PEMEncodedCertificateAndKey {
	options = append(options, x509.ExtKeyUsage([]stdx509.ExtKeyUsage{use}), x509.NotAfter(time.Now().Add(time.Hour)))
	pair, err := x509.NewKeyPair(by, options...)
	check(err)

	return x509.NewCertificateAndKeyFromKeyPair(pair)
}

func (m *machine) publish(item resource.Resource) {
	m.withdraw(item)
	check(m.resources.Create(context.Background(), item))
}

func (m *machine) withdraw(item resource.Resource) {
	if err := m.resources.Destroy(context.Background(), item.Metadata()); !state.IsNotFoundError(err) {
		check(err)
	}
}
