/** Nodes that stand for other deployments: proxies that subscribe, and parents of children. */
package dev.orrery.plugins.proxy;
