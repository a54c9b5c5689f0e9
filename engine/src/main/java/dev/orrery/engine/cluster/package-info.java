/**
 * Deployments on Pekko Cluster Sharding. Only a clustered engine loads these classes, but for the
 * serializer.
 */
package dev.orrery.engine.cluster;
