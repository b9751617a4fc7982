package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var groupVersion = schema.GroupVersion{Group: "bench.example.com", Version: "v1"}

type ThingSpec struct {
	Size     int    `json:"size"`
	Setting0 string `json:"setting0"`
	Setting1 string `json:"setting1"`
	Setting2 string `json:"setting2"`
	Setting3 string `json:"setting3"`
	Setting4 string `json:"setting4"`
	Setting5 string `json:"setting5"`
	Setting6 string `json:"setting6"`
	Setting7 string `json:"setting7"`
	Setting8 string `json:"setting8"`
	Setting9 string `json:"setting9"`
}

type ThingStatus struct {
	Size int `json:"size,omitempty"`
}

type Thing struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ThingSpec   `json:"spec"`
	Status            ThingStatus `json:"status,omitzero"`
}

type ThingList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Thing `json:"items"`
}

// DeepCopy needs to copy only the metadata deeply, because the spec and the status hold no pointers.
func (thing *Thing) DeepCopy() *Thing {
	copied := *thing
	thing.ObjectMeta.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

func (thing *Thing) DeepCopyObject() runtime.Object { return thing.DeepCopy() }

func (list *ThingList) DeepCopyObject() runtime.Object {
	copied := ThingList{TypeMeta: list.TypeMeta, ListMeta: *list.ListMeta.DeepCopy(), Items: make([]Thing, len(list.Items))}
	for index := range list.Items {
		copied.Items[index] = *list.Items[index].DeepCopy()
	}
	return &copied
}
