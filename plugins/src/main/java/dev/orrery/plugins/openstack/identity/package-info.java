/** Keystone's projects. */
package dev.orrery.plugins.openstack.identity;
