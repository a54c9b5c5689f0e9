example.site.Rollout
example.site.HastyRollout
