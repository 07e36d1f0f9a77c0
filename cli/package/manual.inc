[SEE ALSO]
.BR swemu (1),
.BR swemu-bsub (1),
.BR swemu-sw5cc (1).
The full manual is in share/doc/swemu of the installation.
