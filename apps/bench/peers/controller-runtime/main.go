// The benchmark's controller-runtime operator: typed, with leader election, 16 workers and no rate limit.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	account, namespace := os.Getenv("ACCOUNT"), os.Getenv("NAMESPACE")
	scheme := runtime.NewScheme()
	must(corev1.AddToScheme(scheme))
	scheme.AddKnownTypes(groupVersion, &Thing{}, &ThingList{})
	metav1.AddToGroupVersion(scheme, groupVersion)

	config := &rest.Config{
		Host:            "https://127.0.0.1:" + os.Getenv("KUBERNETES_SERVICE_PORT"),
		BearerTokenFile: filepath.Join(account, "token"),
		TLSClientConfig: rest.TLSClientConfig{CAFile: filepath.Join(account, "ca.crt")},
		QPS:             -1,
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		Metrics:                       metrics.Options{BindAddress: "0"},
		LeaderElection:                true,
		LeaderElectionID:              namespace,
		LeaderElectionNamespace:       "default",
		LeaderElectionReleaseOnCancel: true,
	})
	must(err)

	things := reconciler{Client: mgr.GetClient(), hasChildren: os.Getenv("WORKLOAD") == "children"}
	builder := ctrl.NewControllerManagedBy(mgr).For(&Thing{}).WithOptions(controller.Options{MaxConcurrentReconciles: 16})
	if things.hasChildren {
		builder = builder.Owns(&corev1.ConfigMap{})
	}
	must(builder.Complete(reconcile.AsReconciler(mgr.GetClient(), things)))
	must(mgr.Add(manager.RunnableFunc(func(context.Context) error {
		_, err := fmt.Println("ready")
		return err
	})))
	must(mgr.Start(ctrl.SetupSignalHandler()))
}
