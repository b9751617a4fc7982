package main

import (
	"context"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const finalizer = "bench.example.com/finalizer"

// reconciler copies a Thing's size to its status. It also keeps either a ConfigMap or a finalizer.
type reconciler struct {
	client.Client
	hasChildren bool
}

func (r reconciler) Reconcile(ctx context.Context, thing *Thing) (ctrl.Result, error) {
	return ctrl.Result{}, client.IgnoreNotFound(r.sync(ctx, thing))
}

func (r reconciler) sync(ctx context.Context, thing *Thing) error {
	if !thing.DeletionTimestamp.IsZero() {
		return r.editFinalizers(ctx, thing, controllerutil.RemoveFinalizer)
	}
	var err error
	if r.hasChildren {
		err = r.syncChild(ctx, thing)
	} else {
		err = r.editFinalizers(ctx, thing, controllerutil.AddFinalizer)
	}
	if err != nil || thing.Status.Size == thing.Spec.Size {
		return err
	}
	patch := client.MergeFrom(thing.DeepCopy())
	thing.Status.Size = thing.Spec.Size
	return r.Status().Patch(ctx, thing, patch)
}

func (r reconciler) editFinalizers(ctx context.Context, thing *Thing, edit func(client.Object, string) bool) error {
	if !edit(thing, finalizer) {
		return nil
	}
	return r.Update(ctx, thing)
}

func (r reconciler) syncChild(ctx context.Context, thing *Thing) error {
	child := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: thing.Name, Namespace: thing.Namespace}}
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		child.Data = map[string]string{"size": strconv.Itoa(thing.Spec.Size)}
		return ctrl.SetControllerReference(thing, child, r.Scheme())
	})
	return err
}
