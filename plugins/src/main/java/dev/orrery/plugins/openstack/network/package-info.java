/** Neutron's resources. */
package dev.orrery.plugins.openstack.network;
