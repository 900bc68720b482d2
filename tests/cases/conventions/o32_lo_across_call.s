# The product waits in LO during a call.
main:   li    $t0, 6
        mult  $t0, $t0
        jal   nothing
        mflo  $a0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
nothing:
        jr    $ra
