# The loop counts in $t0 around a call.
main:   li    $t0, 3
again:  jal   nothing
        addiu $t0, $t0, -1
        bgtz  $t0, again
        li    $v0, 10
        syscall
nothing:
        jr    $ra
