/**
 * The facade over HTTP, so that each command is written once. Both ends are here, and both must be
 * of one version.
 */
package dev.orrery.server.rpc;
