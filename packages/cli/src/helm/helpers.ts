// The named templates that read and check the chart's values. Each accepts a value that is missing, because the
// author's values.yaml is never rewritten, and so may be older than the templates.

import { variableOf } from '../command.ts'
import {
  defaultReplicasOf,
  KEYS_VARIABLE,
  monitoringPortOf,
  PORT_VARIABLE,
  signingSecretOf,
} from '../manifests/deployment.ts'
import type { Workload } from '../manifests/workload.ts'

export function helpersOf(workload: Workload): string {
  const { name, settings } = workload
  return `{{/* The image. It may be given as one string, or by its parts. */}}
{{- define "${name}.image" -}}
{{- $image := .Values.image | default dict -}}
{{- if kindIs "string" $image -}}
{{- $image -}}
{{- else -}}
{{- $tag := $image.tag | default .Chart.AppVersion -}}
{{- if kindIs "float64" $tag -}}
{{- fail (printf "image.tag was read as the number %v, which may have changed it. Put it in quotes." $tag) -}}
{{- end -}}
{{- if and $image.digest (not (contains ":" (toString $image.digest))) -}}
{{- fail "image.digest is not a digest. Write it like sha256:0123..." -}}
{{- end -}}
{{- required "image.repository is empty. Set it to the operator's image." $image.repository -}}
{{- if $image.digest }}@{{ $image.digest }}{{ else if $tag }}:{{ $tag }}{{ end -}}
{{- end -}}
{{- end -}}

{{/* The watched namespaces, as a JSON list. They may be given as a list, or as one string with commas. */}}
{{- define "${name}.namespaces" -}}
{{- $given := .Values.watchNamespaces | default list -}}
{{- if not (kindIs "slice" $given) }}{{ $given = splitList "," (toString $given) }}{{ end -}}
{{- $names := list -}}
{{- range $given -}}
{{- $name := toString . | trim -}}
{{- if not (regexMatch "^[a-z0-9]([a-z0-9-]*[a-z0-9])?$" $name) -}}
{{- fail (printf "watchNamespaces has %q. List each namespace by its name, since each gets a Role." $name) -}}
{{- end -}}
{{- $names = append $names $name -}}
{{- end -}}
{{- uniq $names | toJson -}}
{{- end -}}

{{/* The container's variables, as a JSON list. Those of the value env replace the chart's own. */}}
{{- define "${name}.env" -}}
{{- $own := list (dict "name" "${PORT_VARIABLE}" "value" "${monitoringPortOf(workload)}") -}}
{{- with include "${name}.namespaces" . | fromJsonArray -}}
{{- $own = append $own (dict "name" "${variableOf('namespace')}" "value" (join " " .)) -}}
{{- end -}}
${settings.wantsSigning ? signingVariable(workload) : ''}{{- $given := .Values.env | default list -}}
{{- if kindIs "map" $given -}}
{{- $given = list -}}
{{- range $name, $value := .Values.env -}}
{{- if kindIs "map" $value -}}
{{- $given = append $given (dict "name" $name "valueFrom" ($value.valueFrom | default $value)) -}}
{{- else if not (kindIs "invalid" $value) -}}
{{- $given = append $given (dict "name" $name "value" $value) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- $names := list -}}
{{- range $given -}}
{{- if eq .name "${PORT_VARIABLE}" -}}
{{- fail "The probes depend on ${PORT_VARIABLE}. Set the operator's option monitoring.port instead." -}}
{{- end -}}
{{- if and (hasKey . "value") (not (kindIs "string" .value)) }}{{ $_ := set . "value" (toJson .value) }}{{ end -}}
{{- $names = append $names .name -}}
{{- end -}}
{{- $all := list -}}
{{- range $own }}{{ if not (has .name $names) }}{{ $all = append $all . }}{{ end }}{{ end -}}
{{- concat $all $given | toJson -}}
{{- end -}}

{{/* The pull secrets, as a JSON list. Each may be given by its name alone. */}}
{{- define "${name}.pullSecrets" -}}
{{- $all := list -}}
{{- range .Values.imagePullSecrets }}{{ $all = append $all (ternary . (dict "name" .) (kindIs "map" .)) }}{{ end -}}
{{- toJson $all -}}
{{- end -}}

{{/* The number of replicas. The charts of helm create call it replicaCount, so that works too. */}}
{{- define "${name}.replicas" -}}
{{- $count := ${defaultReplicasOf(workload)} -}}
{{- range list .Values.replicas .Values.replicaCount }}{{ if not (kindIs "invalid" .) }}{{ $count = . }}{{ end }}{{ end -}}
{{- if not (regexMatch "^[0-9]+$" (toString $count)) }}{{ fail "replicas must be a whole number." }}{{ end -}}
{{- $count -}}
{{- end -}}

{{/* Labels or annotations, as a JSON map of strings. It takes a list of maps, of which the last wins. */}}
{{- define "${name}.strings" -}}
{{- $all := dict -}}
{{- range . }}{{ range $key, $value := . -}}
{{- $_ := set $all $key (ternary $value (toJson $value) (kindIs "string" $value)) -}}
{{- end }}{{ end -}}
{{- toJson $all -}}
{{- end -}}
`
}

function signingVariable(workload: Workload): string {
  return `{{- $secret := (.Values.signing).existingSecret | default "${signingSecretOf(workload)}" -}}
{{- $reference := dict "name" $secret "key" ((.Values.signing).secretKey | default "keys") "optional" true -}}
{{- $own = append $own (dict "name" "${KEYS_VARIABLE}" "valueFrom" (dict "secretKeyRef" $reference)) -}}
`
}
